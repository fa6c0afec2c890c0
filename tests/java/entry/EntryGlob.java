// An entry point that is an instance method gets a receiver and arguments from its unknown caller.
// calligraph: --entry EntryGlob.on*
// java: EntryGlob$Host
// withhold: EntryGlob$Host
// live: EntryGlob.<clinit>
class EntryGlob {
    static Object state = new Object();

    static class Event {
        void read() {} // live
    }

    static void onStart() {} // live

    void onEvent(Event event) { // live
        event.read();
        helper();
    }

    void helper() {} // live

    void offDuty() {} // dead

    static class Host {
        public static void main(String[] args) {
            onStart();
            new EntryGlob().onEvent(new Event());
        }
    }
}
