package plugins;

/** Reflection whose class is known only at run time. */
public class Host {
    public static void main(String[] arguments) throws Exception {
        Class.forName(arguments[0]).getMethod("start").invoke(null);
    }

    public static class Plugin {
        public static void start() {
            prepare();
        }

        static void prepare() {}

        public static void stop() {}
    }
}
