// Nothing names the class, but the cast that follows bounds it.
// java: FollowingCast FollowingCast$Chosen FollowingCast$Filter
class FollowingCast {
    interface Plugin {
        void start();
    }

    static class Chosen implements Plugin {
        Chosen() {} // live

        public void start() {} // live
    }

    abstract static class Stage {
        abstract void pass();
    }

    static class Filter extends Stage {
        void pass() {} // live
    }

    static class Unrelated {
        Unrelated() {} // dead from rta

        public void start() {} // dead
    }

    static Object build(String name) throws ReflectiveOperationException {
        return Class.forName(name).getDeclaredConstructor().newInstance();
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        ((Plugin) Class.forName(args[0]).getDeclaredConstructor().newInstance()).start();
        ((Stage) build(args[1])).pass();
    }
}
