//! Legal settings in one file that lose data or leak a secret.

super::group! {}
