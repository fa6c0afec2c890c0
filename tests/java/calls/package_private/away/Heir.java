package away;

public class Heir extends home.Widener {
    protected void widened() {} // live
}
