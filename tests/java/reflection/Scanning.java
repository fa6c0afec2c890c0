// A framework finds its components by listing class files, so nothing names them.
import java.io.File;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.reflect.Method;

class Scanning {
    @Retention(RetentionPolicy.RUNTIME)
    @interface Component {}

    @Retention(RetentionPolicy.RUNTIME)
    @interface Route {}

    @Component
    static class Orders {
        static final Object LOCK = lock();

        static Object lock() { return new Object(); } // live

        Orders() {} // live

        @Route
        void list() {} // live
    }

    @Deprecated
    static class Retired {
        Retired() {} // dead from rta
    }

    static class Plain {
        Plain() {} // dead from rta
    }

    public static void main(String[] args) throws Exception {
        File folder = new File(Scanning.class.getProtectionDomain().getCodeSource().getLocation().toURI());
        for (String file : folder.list()) {
            if (!file.endsWith(".class")) continue;
            Class<?> found = Class.forName(file.substring(0, file.length() - 6), false, Scanning.class.getClassLoader());
            if (!found.isAnnotationPresent(Component.class)) continue;
            Object component = found.getDeclaredConstructor().newInstance();
            for (Method method : found.getDeclaredMethods()) {
                if (method.isAnnotationPresent(Route.class)) method.invoke(component);
            }
        }
    }
}
