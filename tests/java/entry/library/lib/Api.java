package lib;

public class Api extends Internal {
    public static final Result SHARED = new Constant();

    public interface Result {
        void read();
    }

    public interface Callback {
        void receive(Result result);

        default void byDefault() {} // live
    }

    public abstract static class Template {
        protected Template() {} // live

        public final void run() { // live
            step();
            afterStep();
        }

        protected abstract void step();

        protected void forSubclasses() {} // live

        void afterStep() {} // live
    }

    public static class Token {
        private Token() {}

        void check() {} // live
    }

    private static class Handed implements Result {
        public void read() {} // live
    }

    private static class Constant implements Result {
        public void read() {} // live
    }

    private static class NeverMade implements Result {
        public void read() {} // dead from rta
    }

    public static Token create() { return new Token(); } // live

    public static void accept(Token token) { // live
        token.check();
    }

    public static void callBack(Callback callback) { // live
        callback.receive(new Handed());
    }

    static void packagePrivate() {} // dead

    private void secret() {} // dead
}

class Internal {
    public void inherited() {} // live
}

class Unseen {
    public static void publicInHiddenClass() {} // dead
}
