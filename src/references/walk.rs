//! The one walk over an object, along which rules and shapes are tried.

use super::{
    Holder, Role, Sink, fields,
    plan::Plan,
    shapes::{self, Context},
};
use crate::document::{Node, Type, with_stack};

pub(super) fn find<'a>(holder: Holder<'a>, plan: &'a Plan, sink: Sink<'_, 'a>) {
    let context = if holder.is_custom_resource() {
        Context::of_custom_resource(holder.root)
    } else {
        Context::Off
    };
    let mut walk = Walk { holder, sink };
    for child in holder.root.children() {
        let context = if child.key() == "metadata" {
            Context::Off
        } else {
            context.below(child.key())
        };
        walk.visit(child, plan.below_key(child.key()), context);
    }
}

struct Walk<'s, 'a> {
    holder: Holder<'a>,
    sink: Sink<'s, 'a>,
}

impl<'a> Walk<'_, 'a> {
    fn visit(&mut self, node: Node<'a>, plan: Option<&'a Plan>, mut context: Context) {
        let mut rules = plan.into_iter().flat_map(|plan| &plan.rules);
        let rule = rules.find(|(version, rule)| {
            (version.is_empty() || version == self.holder.api.version)
                && rule.applies(node, self.holder.root)
        });
        if let Some((_, rule)) = rule {
            context = Context::Off;
            if !matches!(rule.role, Role::Skip | Role::Remote) {
                fields::read(rule, node, self.sink);
            }
        } else if context != Context::Off && node.kind() == Type::Map {
            context = shapes::read(node, context, self.sink);
        }
        if plan.is_none() && context == Context::Off {
            return;
        }
        let is_list = node.kind() == Type::List;
        for child in node.children() {
            let plan = plan.and_then(|plan| {
                if is_list {
                    plan.below_item()
                } else {
                    plan.below_key(child.key())
                }
            });
            if plan.is_some() || context != Context::Off && child.is_container() {
                with_stack(|| self.visit(child, plan, context.below(child.key())));
            }
        }
    }
}
