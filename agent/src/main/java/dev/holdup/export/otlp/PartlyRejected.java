package dev.holdup.export.otlp;

import io.opentelemetry.exporter.internal.marshal.CodedInputStream;
import io.opentelemetry.sdk.common.CompletableResultCode;
import java.io.IOException;

/**
 * OTLP's partial success: the collector took a request, and refused some of it for good. What it
 * refused is not sent again, and those spans count as dropped.
 */
final class PartlyRejected extends Exception {
  private static final long serialVersionUID = 1;

  /**
   * The protobuf tag of field 1, partial_success. Its own field 1 counts the rejected spans or
   * points.
   */
  private static final int PARTIAL_SUCCESS_TAG = 1 << 3 | 2;

  private static final int REJECTED_TAG = 1 << 3;

  private final int items;

  PartlyRejected(int items) {
    this.items = items;
  }

  /** The spans or points that an export lost in this way; zero for any other outcome. */
  static int itemsIn(CompletableResultCode result) {
    Throwable failure = result.getFailureThrowable();
    return failure != null && failure.getCause() instanceof PartlyRejected partly
        ? partly.items
        : 0;
  }

  /**
   * The rejected count in a reply's body; zero if the body is no OTLP, such as a gateway's "OK".
   */
  static int itemsIn(byte[] body) {
    try {
      CodedInputStream reply = CodedInputStream.newInstance(body);
      if (!skipTo(PARTIAL_SUCCESS_TAG, reply)) {
        return 0;
      }
      int length = reply.readRawVarint32();
      return length > 0 && skipTo(REJECTED_TAG, reply) ? Math.max(0, reply.readRawVarint32()) : 0;
    } catch (IOException | RuntimeException notProtobuf) {
      return 0;
    }
  }

  private static boolean skipTo(int wanted, CodedInputStream in) throws IOException {
    int tag = in.readTag();
    while (tag != wanted && tag != 0 && in.skipField(tag)) {
      tag = in.readTag();
    }
    return tag == wanted;
  }
}
