// A file names roots as --format methods prints them, or with dots and no descriptor.
// calligraph: --main Main --keep-file roots.txt
// java: Main$Host
// withhold: Main$Host
class Main {
    static void exact(int count) {} // live

    static void exact(long count) {} // dead

    static void dotted() {} // live

    static void unlisted() {} // dead

    public static void main(String[] args) {}

    static class Host {
        public static void main(String[] args) {
            exact(1);
            dotted();
        }
    }
}
