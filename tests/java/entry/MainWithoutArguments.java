// A static main needs neither arguments nor public access.
// jdk: 25+
class MainWithoutArguments {
    MainWithoutArguments() {} // dead

    static void main() {} // live
}
