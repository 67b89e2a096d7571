package dev.gale.serialized;

import dev.gale.bridge.RefusedException;
import jakarta.xml.bind.DatatypeConverter;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Storm 2.8.3's AutoTGT deserializes whatever a credential holds, so that whoever may upload one
 * could run code in the topology's workers.
 */
public final class KerberosTickets {
  private static final String KEY = "TGT";
  private static final Pattern OF_A_TICKET =
      Pattern.compile(
          "javax\\.security\\.auth\\.kerberos\\.\\w+|java\\.util\\.Date|\\[[BZ]"
              + "|(\\[L)?java\\.net\\.Inet[46]?Address;?");

  private KerberosTickets() {}

  /** Refuses credentials whose ticket holds any other object. */
  public static void check(Map<String, String> credentials) {
    String ticket = credentials.get(KEY);
    if (ticket != null && !isTicket(ticket)) {
      throw new RefusedException("The credential " + KEY + " is no Kerberos ticket.");
    }
  }

  private static boolean isTicket(String text) {
    try {
      return StreamReader.parse(DatatypeConverter.parseBase64Binary(text))
          .all(Value.ClassDescriptor.class)
          .stream()
          .allMatch(type -> OF_A_TICKET.matcher(type.name).matches());
    } catch (RuntimeException unreadable) {
      return false;
    }
  }
}
