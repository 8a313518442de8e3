// options: --add-modules=jdk.incubator.vector
import java.util.Random;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorMask;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;

/** The Vector API agrees with scalar code, for a length that needs a masked tail. */
public class VectorApi {
    public static void main(String[] args) {
        int[] values = new Random(1).ints(1003, -1000, 1000).toArray();
        VectorSpecies<Integer> species = IntVector.SPECIES_PREFERRED;
        float[] halves = new float[values.length];
        int sum = 0;
        for (int start = 0; start < values.length; start += species.length()) {
            VectorMask<Integer> inRange = species.indexInRange(start, values.length);
            IntVector lanes = IntVector.fromArray(species, values, start, inRange);
            sum += lanes.mul(lanes).reduceLanes(VectorOperators.ADD, lanes.compare(VectorOperators.GT, 0));
            FloatVector floats = (FloatVector) lanes.convert(VectorOperators.I2F, 0);
            floats.div(2).intoArray(halves, start, inRange.cast(floats.species()));
        }
        int expected = 0;
        for (int index = 0; index < values.length; index++) {
            expected += values[index] > 0 ? values[index] * values[index] : 0;
            Expect.equal(values[index] / 2f, halves[index]);
        }
        Expect.equal(expected, sum);
    }
}
