package loading;

/** Steps that the code does not show: a guessed constructor, and a call that the runtime makes. */
public class Loader {
    public static void main(String[] arguments) throws Exception {
        System.out.println(usage());
        Class.forName(System.getProperty("driver")).getDeclaredConstructor().newInstance();
    }

    static String usage() {
        return "loading.Loader$Driver";
    }

    static class Driver {
        @Override
        @SuppressWarnings({"deprecation", "removal"})
        protected void finalize() {}
    }
}
