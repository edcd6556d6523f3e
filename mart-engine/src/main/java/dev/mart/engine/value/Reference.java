package dev.mart.engine.value;

import com.google.common.base.Strings;

/// A value of `regclass` or one of its kin. It is held as the OID in ten digits and then the name, so references sort
/// by OID.
public record Reference(long oid, String name) {
    private static final int OID_DIGITS = 10;

    /// The reference to an OID that no object has.
    public static Reference unnamed(long oid) {
        return new Reference(oid, oid == 0 ? "-" : Long.toString(oid));
    }

    public static Reference decode(String held) {
        return new Reference(Long.parseLong(held, 0, OID_DIGITS, 10), held.substring(OID_DIGITS));
    }

    public String encode() {
        return Strings.padStart(Long.toString(oid), OID_DIGITS, '0') + name;
    }
}
