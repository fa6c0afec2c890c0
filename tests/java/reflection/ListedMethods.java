// A runner lists the methods of a class, and invokes those with an annotation.
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.reflect.Method;

class ListedMethods {
    @Retention(RetentionPolicy.RUNTIME)
    @interface Check {}

    static class Suite {
        @Check
        void first() {} // live

        @Check
        static void second() {} // live
    }

    static class OtherSuite {
        @Check
        void third() {} // dead from rta
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        for (Method method : Suite.class.getDeclaredMethods()) {
            if (method.isAnnotationPresent(Check.class)) {
                method.invoke(new Suite());
            }
        }
    }
}
