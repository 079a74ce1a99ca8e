//! The positional switches. Each applies to the statements below it, until its opposite.

macro_rules! switches {
    ($($id:ident $on:literal $off:literal $default:literal $in_map:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Switch {
            $($id,)*
        }

        impl Switch {
            pub const ALL: &[Self] = &[$(Self::$id,)*];

            /// The switch that an upper-case keyword sets, and whether it turns it on.
            pub fn named(keyword: &str) -> Option<(Self, bool)> {
                match keyword {
                    $($on => Some((Self::$id, true)), $off => Some((Self::$id, false)),)*
                    _ => None,
                }
            }

            /// The keyword that turns the switch on or off.
            pub fn keyword(self, on: bool) -> &'static str {
                match self {
                    $(Self::$id => if on { $on } else { $off },)*
                }
            }

            pub fn is_on_by_default(self) -> bool {
                [$($default,)*][self as usize]
            }

            /// Whether the switch is also an option of TABLE or MAP, where it overrides the root.
            pub(crate) fn is_map_option(self) -> bool {
                [$($in_map,)*][self as usize]
            }
        }
    };
}

switches! {
    // name              on                     off                      default  in MAP
    HandleCollisions     "HANDLECOLLISIONS"     "NOHANDLECOLLISIONS"     false    true,
    GetInserts           "GETINSERTS"           "IGNOREINSERTS"          true     false,
    GetUpdates           "GETUPDATES"           "IGNOREUPDATES"          true     false,
    GetDeletes           "GETDELETES"           "IGNOREDELETES"          true     false,
    GetUpdateAfters      "GETUPDATEAFTERS"      "IGNOREUPDATEAFTERS"     true     false,
    GetUpdateBefores     "GETUPDATEBEFORES"     "IGNOREUPDATEBEFORES"    false    false,
    GetTruncates         "GETTRUNCATES"         "IGNORETRUNCATES"        false    false,
    InsertUpdates        "INSERTUPDATES"        "NOINSERTUPDATES"        false    false,
    InsertDeletes        "INSERTDELETES"        "NOINSERTDELETES"        false    false,
    InsertMissingUpdates "INSERTMISSINGUPDATES" "NOINSERTMISSINGUPDATES" false    true,
    UpdateInserts        "UPDATEINSERTS"        "NOUPDATEINSERTS"        false    false,
    UpdateDeletes        "UPDATEDELETES"        "NOUPDATEDELETES"        false    false,
    InsertAllRecords     "INSERTALLRECORDS"     "NOINSERTALLRECORDS"     false    true,
    OverrideDups         "OVERRIDEDUPS"         "NOOVERRIDEDUPS"         false    false,
    InsertAppend         "INSERTAPPEND"         "NOINSERTAPPEND"         false    true,
    TrimSpaces           "TRIMSPACES"           "NOTRIMSPACES"           true     true,
    TrimVarSpaces        "TRIMVARSPACES"        "NOTRIMVARSPACES"        false    true,
    SpacesToNull         "SPACESTONULL"         "NOSPACESTONULL"         false    false,
    MapInvisibleColumns  "MAPINVISIBLECOLUMNS"  "NOMAPINVISIBLECOLUMNS"  false    true,
    MapAllColumns        "MAPALLCOLUMNS"        "NOMAPALLCOLUMNS"        false    true,
    CompressDeletes      "COMPRESSDELETES"      "NOCOMPRESSDELETES"      true     false,
    CompressUpdates      "COMPRESSUPDATES"      "NOCOMPRESSUPDATES"      true     false,
    PassThru             "PASSTHRU"             "NOPASSTHRU"             false    false,
    FilterDups           "FILTERDUPS"           "NOFILTERDUPS"           false    false,
    AllowDupTargetMap    "ALLOWDUPTARGETMAP"    "NOALLOWDUPTARGETMAP"    false    false,
}
