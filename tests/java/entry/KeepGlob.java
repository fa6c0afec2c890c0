// Kept methods are roots beside main.
// calligraph: --main KeepGlob --keep KeepGlob$Native*.call*
// java: KeepGlob$Host
// withhold: KeepGlob$Host
class KeepGlob {
    static class NativeHooks {
        static void callback() { // live
            helper();
        }

        static void helper() {} // live

        static void unmatched() {} // dead
    }

    static class OtherHooks {
        static void callback() {} // dead
    }

    public static void main(String[] args) {} // live

    static class Host {
        public static void main(String[] args) {
            KeepGlob.main(args);
            NativeHooks.callback();
        }
    }
}
