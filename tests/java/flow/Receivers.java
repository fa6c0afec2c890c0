// The receiver flows into `this`, in a method and in a constructor.
class Receivers {
    abstract static class Task {
        Task() {
            prepare();
        }

        void start() {
            step();
        }

        abstract void prepare();

        abstract void step();
    }

    static class Started extends Task {
        void prepare() {} // live

        void step() {} // live
    }

    static class Idle extends Task {
        void prepare() {} // live

        void step() {} // dead exactly from xta
    }

    static void idle() {
        new Idle();
    }

    public static void main(String[] args) {
        idle();
        new Started().start();
    }
}
