// The JVM asks a class's loader for the classes that it refers to.
import java.io.IOException;
import java.io.InputStream;

class ClassLoaders {
    static class Asked extends ClassLoader {
        protected Class<?> findClass(String name) { return Object.class; } // live
    }

    static class Defining extends ClassLoader {
        public Class<?> loadClass(String name) throws ClassNotFoundException { // live
            return super.loadClass(name);
        }

        void define() throws IOException {
            try (InputStream in = getResourceAsStream("ClassLoaders$Asked.class")) {
                byte[] bytes = in.readAllBytes();
                defineClass(null, bytes, 0, bytes.length);
            }
        }
    }

    public static void main(String[] args) throws IOException {
        new Defining().define();
        try {
            Class.forName("Absent", false, new Asked());
        } catch (ClassNotFoundException expected) {
            return;
        }
    }
}
