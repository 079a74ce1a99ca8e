//! Suppression comments that no longer do their job. The project reports them, once it has
//! applied the comments to every other finding.

rules![invalid, expired, unused,];
