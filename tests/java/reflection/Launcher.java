// A launcher calls another class's main by reflection.
class Launcher {
    static class Real {
        public static void main(String[] args) {} // live
    }

    static class Other {
        public static void main(String[] args) {} // dead from rta
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        Class.forName("Launcher$Real").getMethod("main", String[].class).invoke(null, (Object) args);
    }
}
