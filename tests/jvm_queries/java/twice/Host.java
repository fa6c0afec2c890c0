package twice;

/** Reflection that is itself called reflectively. */
public class Host {
    public static void main(String[] arguments) throws Exception {
        Class.class.getMethod("forName", String.class).invoke(null, "twice.Host$Plugin");
    }

    static class Plugin {
        static {
            register();
        }

        static void register() {}

        static void forgotten() {}
    }
}
