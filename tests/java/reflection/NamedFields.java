// Field.get and Field.set move objects, and a static field's use initialises its class.
// live: NamedFields$Singleton.<clinit>
class NamedFields {
    static class Injected {
        void use() {} // live
    }

    static class Extracted {
        void use() {} // live
    }

    static class Singleton {
        public static final Singleton INSTANCE = new Singleton();

        void use() {} // live
    }

    Injected injected;
    Extracted extracted = new Extracted();

    static void inject(Object target) throws ReflectiveOperationException {
        target.getClass().getDeclaredField("injected").set(target, new Injected());
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        NamedFields holder = new NamedFields();
        inject(holder);
        holder.injected.use();
        ((Extracted) NamedFields.class.getDeclaredField("extracted").get(holder)).use();
        ((Singleton) Class.forName("NamedFields$Singleton").getField("INSTANCE").get(null)).use();
    }
}
