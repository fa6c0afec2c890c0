// Captured values, `this`, arguments and the result all pass through a lambda.
class Captures {
    interface Part {
        void use();
    }

    interface Step {
        Part apply(long wide, Part argument);
    }

    static class Captured implements Part {
        public void use() {} // live
    }

    static class Passed implements Part {
        public void use() {} // live
    }

    static class Returned implements Part {
        public void use() {} // live
    }

    void own() {} // live

    Step make(double wide) {
        Part captured = new Captured();
        return (count, argument) -> {
            if (wide + count > 0) {
                captured.use();
                argument.use();
                own();
            }
            return new Returned();
        };
    }

    static Step step() {
        return new Captures().make(1.0);
    }

    public static void main(String[] args) {
        step().apply(1L, new Passed()).use();
    }
}
