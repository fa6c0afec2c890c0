// With no --main, the only main method is the entry point. Look-alikes do not count.
// calligraph:
class OnlyMain {
    static class LookAlike {
        public static void main(int count) {} // dead

        public static int main(String[] args) { return 0; } // dead
    }

    OnlyMain() {} // dead

    public static void main(String... args) {} // live
}
