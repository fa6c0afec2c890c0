// The JVM calls back into a stack walker, which calls the program's function.
import java.util.stream.Stream;

class StackWalking {
    static class Depth {
        void use() {} // live
    }

    static Depth measure(Stream<StackWalker.StackFrame> frames) { // live
        return new Depth();
    }

    public static void main(String[] args) {
        StackWalker.getInstance().walk(StackWalking::measure).use();
    }
}
