package home;

public class Widener extends Base {
    protected void widened() {} // dead from rta
}
