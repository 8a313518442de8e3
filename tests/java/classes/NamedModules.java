import static java.lang.classfile.ClassFile.ACC_PUBLIC;

import java.lang.module.Configuration;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReader;
import java.lang.module.ModuleReference;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** A reference across modules needs both a read edge and an export, and either may be added at run time. */
public class NamedModules {
    static final Forge FORGE = new Forge().add("lib.api.Open", ACC_PUBLIC, "Object").add("lib.impl.Closed", ACC_PUBLIC, "Object")
            .add("loose.Unnamed", ACC_PUBLIC, "Object");
    static int users;

    static ModuleFinder finder(ModuleDescriptor... descriptors) {
        Map<String, ModuleReference> references = Arrays.stream(descriptors).collect(Collectors.toMap(ModuleDescriptor::name,
                descriptor -> new ModuleReference(descriptor, null) {
                    @Override
                    public ModuleReader open() {
                        throw new UnsupportedOperationException();
                    }
                }));
        return new ModuleFinder() {
            @Override
            public Optional<ModuleReference> find(String name) {
                return Optional.ofNullable(references.get(name));
            }

            @Override
            public Set<ModuleReference> findAll() {
                return Set.copyOf(references.values());
            }
        };
    }

    /** From a new class each time, since a failure is final. */
    static void refer(String label, String target) {
        String user = "app.User" + ++users;
        Outcome.show(label, () -> FORGE.add(user, ACC_PUBLIC, "Object", Forge.runs(code -> code.ldc(Forge.type(target)))).run(user));
    }

    public static void main(String[] args) {
        ModuleFinder finder = finder(ModuleDescriptor.newModule("app").exports("app").build(),
                ModuleDescriptor.newModule("lib").version("2.1").exports("lib.api").packages(Set.of("lib.impl")).build());
        Configuration configuration = ModuleLayer.boot().configuration().resolve(finder, ModuleFinder.of(), Set.of("app", "lib"));
        ModuleLayer.Controller controller = ModuleLayer.defineModules(configuration, List.of(ModuleLayer.boot()), name -> FORGE);
        Module app = controller.layer().findModule("app").orElseThrow();
        Module lib = controller.layer().findModule("lib").orElseThrow();

        refer("not read", "lib.api.Open");
        controller.addReads(app, lib);
        refer("read", "lib.api.Open");
        refer("not exported", "lib.impl.Closed");
        controller.addExports(lib, "lib.impl", app);
        refer("exported to it", "lib.impl.Closed");
        refer("unnamed module not read", "loose.Unnamed");
        controller.addReads(app, FORGE.getUnnamedModule());
        refer("unnamed module read", "loose.Unnamed");
        Outcome.show("in a message", () -> (String) FORGE.loadClass("lib.api.Open").getConstructor().newInstance());
        Outcome.showKind("defined twice", () -> ModuleLayer.boot().defineModules(configuration, name -> FORGE));
    }
}
