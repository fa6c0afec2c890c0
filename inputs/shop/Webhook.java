package shop;

/** A server that is not among the inputs calls this. */
public class Webhook {
    public void onRefund(Cart cart) {
        cart.clear();
    }
}
