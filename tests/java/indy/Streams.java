// The JDK's own lambdas carry the program's through a stream pipeline.
import java.util.Comparator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

class Streams {
    static class Item {
        boolean wanted() { return true; } // live

        int rank() { return 1; } // live

        Label label() { return new Label(); } // live

        int unused() { return 0; } // dead
    }

    static class Label {
        void print() {} // live
    }

    public static void main(String[] args) {
        Stream.generate(Item::new)
                .limit(2)
                .filter(Item::wanted)
                .sorted(Comparator.comparingInt(Item::rank))
                .collect(Collectors.groupingBy(Item::label))
                .keySet()
                .forEach(Label::print);
    }
}
