// Both kinds of action run, and their results come back.
import java.security.AccessController;
import java.security.PrivilegedAction;
import java.security.PrivilegedExceptionAction;

@SuppressWarnings("removal")
class Privileged {
    static class Secret {
        void use() {} // live
    }

    static class Plain implements PrivilegedAction<Secret> {
        public Secret run() { return new Secret(); } // live
    }

    static class Throwing implements PrivilegedExceptionAction<Void> {
        public Void run() { return null; } // live
    }

    static class NeverMade implements PrivilegedAction<Void> {
        public Void run() { return null; } // dead from rta
    }

    public static void main(String[] args) throws Exception {
        AccessController.doPrivileged(new Plain()).use();
        AccessController.doPrivileged(new Throwing(), AccessController.getContext());
    }
}
