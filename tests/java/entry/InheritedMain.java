// The main class may inherit main, and is initialised all the same.
// live: InheritedMain.<clinit>
class Application {
    public static void main(String[] args) {} // live
}

class OtherApplication {
    public static void main(String[] args) {} // dead
}

class InheritedMain extends Application {
    static Object state = new Object();
}
