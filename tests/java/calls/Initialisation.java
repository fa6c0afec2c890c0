// These initialise a class: new, a static call, a static field's use, and a subclass's initialisation (JVMS 5.5).
// live: Initialisation.<clinit> Initialisation$Allocated.<clinit> Initialisation$Called.<clinit>
// live: Initialisation$Read.<clinit> Initialisation$Written.<clinit> Initialisation$Parent.<clinit>
// live: Initialisation$WithDefault.<clinit> Initialisation$Constants.<clinit> Initialisation$Chained.<clinit>
class Initialisation {
    static Object state = new Object();

    interface WithDefault {
        Object STATE = new Object();

        default void unused() {} // dead
    }

    interface Between extends WithDefault {}

    interface Constants {
        Object STATE = Chained.state;
    }

    static class Chained {
        static Object state = new Object();
    }

    static class Parent {
        static Object state = new Object();
    }

    static class Allocated extends Parent implements Between {
        static Object state = new Object();
    }

    static class Called {
        static Object state = new Object();

        static void call() {}
    }

    static class Read {
        static int count = 1;
    }

    static class Written {
        static int count = 1;
    }

    public static void main(String[] args) {
        new Allocated();
        Called.call();
        Written.count = Read.count;
        state = Constants.STATE;
    }
}
