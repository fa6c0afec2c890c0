package partial;

/** The test deletes the class file of {@code Framework}. */
public class Tool {
    public static void main(String[] arguments) {
        new Job();
    }

    static class Framework {
        void onStart() {}
    }

    static class Job extends Framework {
        @Override
        void onStart() {}

        private void forgotten() {}
    }
}
