// A class whose parent or interface is on no path stays in the graph.
// withhold: MissingSupertype$Absent MissingSupertype$AbsentFace
class MissingSupertype {
    interface Job {
        void work();
    }

    interface AbsentFace {
        void face();
    }

    static class Absent {
        void inherited() {}
    }

    static class Orphan extends Absent implements Job, AbsentFace {
        public void work() { // live
            inherited();
            after();
        }

        public void face() {} // live

        void after() {} // live

        private void unused() {} // dead
    }

    public static void main(String[] args) {
        Job job = new Orphan();
        job.work();
        ((AbsentFace) job).face();
    }
}
