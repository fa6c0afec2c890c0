// An interface can be the main class.
interface InterfaceMain {
    static void main(String[] args) {} // live

    static void unused() {} // dead
}
