// getMethod finds a method by name, and invoke dispatches, passes arguments and returns the result.
import java.lang.reflect.InvocationTargetException;

@SuppressWarnings("serial")
class NamedMethods {
    static class Base {
        public void inherited() {} // live

        public Reply answer(Request request) { return null; } // dead from xta
    }

    static class Derived extends Base {
        public Reply answer(Request request) { // live
            request.read();
            return new Reply();
        }

        private static void fail() { // live
            throw new Problem();
        }

        public void neverNamed() {} // dead from rta
    }

    static class Request {
        void read() {} // live
    }

    static class Reply {
        void use() {} // live
    }

    static class Problem extends RuntimeException {
        void report() {} // live
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        Object target = new Derived();
        ((Reply) Base.class.getMethod("answer", Request.class).invoke(target, new Request())).use();
        target.getClass().getMethod("inherited").invoke(target);
        try {
            Derived.class.getDeclaredMethod("fail").invoke(null);
        } catch (InvocationTargetException error) {
            ((Problem) error.getCause()).report();
        }
    }
}
