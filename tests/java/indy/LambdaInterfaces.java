// A lambda has its interface's defaults, and by altMetafactory it has markers and bridges too.
// live: LambdaInterfaces$Marker.<clinit>
class LambdaInterfaces {
    interface Action {
        void act();

        default void twice() { // live
            act();
        }
    }

    interface Marker {
        Object STATE = new Object();

        default void mark() {} // live
    }

    interface General {
        Object get();
    }

    interface Specific {
        String get();
    }

    interface Both extends General, Specific {}

    static void acted() {} // live

    static String bridged() { return ""; } // live

    public static void main(String[] args) {
        Action action = (Action & Marker) () -> acted();
        action.twice();
        ((Marker) action).mark();
        Both both = () -> bridged();
        ((General) both).get();
    }
}
