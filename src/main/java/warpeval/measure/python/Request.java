package warpeval.measure.python;

/** One question to the Python side. Its fields are those of its operation's schema. */
public interface Request<R> {
  String operation();

  Class<R> replyType();
}
