// An instance main may come from an interface, and runs on an object of the main class.
// jdk: 25+
interface Script {
    default void main() { // live
        step();
    }

    void step();
}

class InheritedInstanceMain implements Script {
    public void step() {} // live
}
