// Tasks and their results pass through executors, whose queues and futures use VarHandle and Unsafe.
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.RecursiveAction;
import java.util.concurrent.TimeUnit;

@SuppressWarnings("serial")
class ThreadPools {
    static class Answer {
        void use() {} // live
    }

    static class Promised {
        void use() {} // live
    }

    static class Question implements Callable<Answer> {
        public Answer call() { return new Answer(); } // live
    }

    static class Scheduled implements Runnable {
        public void run() {} // live
    }

    static class Forked extends RecursiveAction {
        protected void compute() {} // live
    }

    static class NeverMade implements Callable<Answer> {
        public Answer call() { return null; } // dead from rta
    }

    public static void main(String[] args) throws Exception {
        var pool = Executors.newScheduledThreadPool(1);
        pool.submit(new Question()).get().use();
        pool.schedule(new Scheduled(), 0, TimeUnit.SECONDS).get();
        pool.shutdown();
        ForkJoinPool.commonPool().submit(new Forked()).get();
        CompletableFuture.supplyAsync(Promised::new).thenAccept(Promised::use).join();
    }
}
