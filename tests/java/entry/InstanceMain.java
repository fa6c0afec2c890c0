// The launcher builds an object for an instance main, and prefers the one that takes arguments.
// jdk: 25+
class InstanceMain {
    InstanceMain() {} // live

    InstanceMain(int unused) {} // dead

    void main(String[] args) { // live
        helper();
    }

    void main() {} // dead

    void helper() {} // live
}
