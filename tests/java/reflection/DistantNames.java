// The name is a constant far from forName: a property's default, or an element of a table.
class DistantNames {
    static class Fallback {
        Fallback() {} // live
    }

    static class Tabled {
        Tabled() {} // live
    }

    static class Unnamed {
        Unnamed() {} // dead from rta
    }

    static final String[] PLUGINS = {"DistantNames$Tabled"};

    static Object load(String name) throws ReflectiveOperationException {
        return Class.forName(name.trim()).getDeclaredConstructor().newInstance();
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        load(System.getProperty("engine", "DistantNames$Fallback"));
        for (String plugin : PLUGINS) {
            load(plugin);
        }
    }
}
