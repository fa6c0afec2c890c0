// A call to invokeExact or invoke has a descriptor that MethodHandle does not declare (JVMS 2.9.3).
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;

class SignaturePolymorphic {
    static class Exact {
        void use() {} // live
    }

    static class Loose {
        void use() {} // live

        void unused() {} // dead
    }

    static MethodHandle constant() {
        return MethodHandles.constant(Exact.class, new Exact());
    }

    static void exact() throws Throwable {
        ((Exact) constant().invokeExact()).use();
    }

    static Object identity() throws Throwable {
        return MethodHandles.identity(Object.class).invoke(new Loose());
    }

    public static void main(String[] args) throws Throwable {
        exact();
        ((Loose) identity()).use();
    }
}
