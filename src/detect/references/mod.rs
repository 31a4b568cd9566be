//! Finds the references of an object that do not resolve.

mod contract;
mod impact;
mod resolve;

use crate::{
    api::{Api, list_items},
    catalog::Catalog,
    finding::{Evidence, Fault, Finding, Held, Unresolved},
    knowledge::{Role, RuleSet},
    references::{self, Doubt, Holder, IGNORE, Origin, Reference},
};
pub use resolve::resolve;

pub fn unresolved<'a>(
    holder: Holder<'a>,
    rules: &'a RuleSet,
    catalog: &'a Catalog,
) -> impl Iterator<Item = Finding<'a>> {
    references::find(holder, rules)
        .filter_map(move |reference| examine(holder, reference, rules, catalog))
}

/// The finding for the holder's own `apiVersion` and `kind`.
pub fn own_type<'a>(
    holder: Holder<'a>,
    rules: &'a RuleSet,
    catalog: &'a Catalog,
) -> Option<Finding<'a>> {
    examine(holder, Reference::to_itself(holder), rules, catalog)
}

/// The items of the holder's `gvkguard.io/ignore` that name no API.
pub fn malformed_overrides<'a>(
    holder: Holder<'a>,
    rules: &'a RuleSet,
    catalog: &'a Catalog,
) -> impl Iterator<Item = Finding<'a>> {
    list_items(holder.ignored())
        .filter(|item| *item != "*" && Api::parse(item).is_none())
        .filter_map(move |item| {
            let reference = Reference::malformed(
                holder.annotation(IGNORE)?,
                item,
                Role::Selector,
                Origin::Override,
            );
            examine(holder, reference, rules, catalog)
        })
}

fn examine<'a>(
    holder: Holder<'a>,
    reference: Reference<'a>,
    rules: &RuleSet,
    catalog: &'a Catalog,
) -> Option<Finding<'a>> {
    let why = resolve(&reference, catalog)?;
    let impact = impact::of(&reference, &why, rules, catalog)?;
    // No file format is spelled like a built-in API that was removed.
    let evidence = match why {
        Unresolved::Removed(_) if matches!(reference.origin, Origin::Shape) => Evidence::Shaped,
        _ => evidence(&reference),
    };
    let fault = Fault::Unresolved(Held { holder, reference }, why);
    Some(Finding::new(fault, impact, catalog).with_evidence(evidence))
}

pub(super) fn evidence(reference: &Reference<'_>) -> Evidence {
    match reference.origin {
        Origin::Shape if reference.names_an_object() => Evidence::Shaped,
        Origin::Shape => Evidence::Doubtful,
        Origin::Image(need)
            if need.judged_as.is_some()
                || matches!(need.doubt, Some(Doubt::Setting | Doubt::Unconfirmed)) =>
        {
            Evidence::Doubtful
        }
        _ => Evidence::Confirmed,
    }
}
