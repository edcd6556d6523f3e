package dev.mart.server.pgwire;

/// One message from a client, not yet decoded. The data of a large CopyData message comes as several frames.
record Frame(char type, byte[] body) {
    /// Stands for the type of the messages that open a connection, which have none.
    static final char OPENING = 0;

    static final char COPY_DATA = 'd';

    static final int CANCEL_REQUEST = 80877102;
    static final int SSL_REQUEST = 80877103;
    static final int GSS_REQUEST = 80877104;

    /// Whether an opening message with this code asks for encryption, so that another follows the refusal.
    static boolean asksForEncryption(int code) {
        return code == SSL_REQUEST || code == GSS_REQUEST;
    }
}
