// Nothing else initialises a class: not its mention, nor the use of what it only inherits (JVMS 5.5).
// live: NoInitialisation$Declarer.<clinit> NoInitialisation$Below.<clinit>
// dead: NoInitialisation$Heir.<clinit> NoInitialisation$Element.<clinit> NoInitialisation$Tested.<clinit>
// dead: NoInitialisation$WithoutDefault.<clinit> NoInitialisation$Above.<clinit>
// dead from xta: NoInitialisation$Literal.<clinit>
class NoInitialisation {
    static class Declarer {
        static int count = 1;

        static void call() {}
    }

    static class Heir extends Declarer {
        static Object state = new Object();
    }

    static class Element {
        static Object state = new Object();
    }

    static class Tested {
        static final int CONSTANT = 1;
        static Object state = new Object();
    }

    static class Literal {
        static Object state = new Object();
    }

    interface WithoutDefault {
        Object STATE = new Object();
    }

    static class Implementer implements WithoutDefault {}

    interface Above {
        Object STATE = new Object();

        default void unused() {}
    }

    interface Below extends Above {
        Object OWN = new Object();
    }

    public static void main(String[] args) {
        Heir.call();
        Heir.count = Tested.CONSTANT;
        new Implementer();
        Object value = new Element[1];
        if (value instanceof Tested || value == Literal.class) {
            value = (Tested) Below.OWN;
        }
        value = Below.OWN;
    }
}
