// A source file with no class declaration, whose main is found without --main.
// jdk: 25+
// calligraph:
class Greeting {
    public String toString() { return "hello"; } // live
}

void unused() {} // dead

void main() { // live
    IO.println(new Greeting());
}
