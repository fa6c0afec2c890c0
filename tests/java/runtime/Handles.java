// Method handles that are looked up by name, adapted, and then invoked.
import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;

class Handles {
    static class Base {
        void dispatched() {} // dead from rta
    }

    static class Derived extends Base {
        void dispatched() {} // live
    }

    static class Built {
        Built(int size) {} // live

        void use() {} // live
    }

    static class Argument {
        void use() {} // live
    }

    static void consume(Argument argument) { // live
        argument.use();
    }

    static void unreflected() {} // live

    static void neverNamed() {} // dead from rta

    static MethodHandle consumer() throws ReflectiveOperationException {
        return MethodHandles.lookup().findStatic(Handles.class, "consume", methodType(void.class, Argument.class));
    }

    public static void main(String[] args) throws Throwable {
        var lookup = MethodHandles.lookup();
        consumer().invokeWithArguments(new Argument());
        lookup.findVirtual(Base.class, "dispatched", methodType(void.class)).bindTo(new Derived()).invoke();
        ((Built) lookup.findConstructor(Built.class, methodType(void.class, int.class)).invokeExact(1)).use();
        lookup.unreflect(Handles.class.getDeclaredMethod("unreflected")).invoke();
    }
}
