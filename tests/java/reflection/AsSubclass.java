// Generic code bounds a class with asSubclass or Class.cast instead of a cast instruction.
// java: AsSubclass AsSubclass$Chosen AsSubclass$Filter
class AsSubclass {
    static class Plugin {}

    static class Chosen extends Plugin {
        Chosen() {} // live
    }

    static class Stage {}

    static class Filter extends Stage {
        Filter() {} // live
    }

    static class Unrelated {
        Unrelated() {} // dead from rta
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        Class.forName(args[0]).asSubclass(Plugin.class).getDeclaredConstructor().newInstance();
        Stage.class.cast(Class.forName(args[1]).getDeclaredConstructor().newInstance());
    }
}
