"""Calls from Java into C and back."""

from harness import Context

ROUND_TRIP = """\
JNI_OnLoad ran: true
arguments beyond the registers: 2470.0
array: [2, 4, 6]
nested callbacks: 4
thrown in C: IllegalStateException
passed through C: ArithmeticException
caught in C: ArithmeticException
local reference follows a collection: true
called from an attached thread: visitor
"""


def test_jni_round_trip(context: Context) -> None:
    context.java(*context.native_library("roundtrip"), "RoundTrip").expect(ROUND_TRIP)
