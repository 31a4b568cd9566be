//! The one walk over an object, along which rules and shapes are tried.

use super::{
    Holder, Reference,
    fields::{self, Found, ListedKinds},
    shapes::{Context, Shape, is_telling_key},
};
use crate::{
    document::{Children, KeyFinder, Node, Type},
    knowledge::Plan,
};

/// Yields the references of a holder in the order in which they are written.
pub(super) struct Walk<'a> {
    holder: Holder<'a>,
    /// The lists and maps that we are inside of, the innermost last.
    levels: Vec<Level<'a>>,
    shapes: KeyFinder<'a>,
    /// The rest of a field that holds several references.
    listed: Option<Box<ListedKinds<'a>>>,
}

struct Level<'a> {
    children: Children<'a>,
    is_list: bool,
    plan: Option<&'a Plan>,
    context: Context,
}

impl<'a> Level<'a> {
    fn of(node: Node<'a>, plan: Option<&'a Plan>, context: Context) -> Self {
        Self {
            children: node.children(),
            is_list: node.kind() == Type::List,
            plan,
            context,
        }
    }

    /// The next child that a rule or a shape could be in, with its plan.
    fn next_of_interest(
        &mut self,
        shapes: &mut KeyFinder<'a>,
    ) -> Option<(Node<'a>, Option<&'a Plan>)> {
        for child in &mut self.children {
            let plan = match self.plan {
                Some(plan) if self.is_list => plan.below_item(),
                Some(plan) => plan.below_key(child.key()),
                None => None,
            };
            if plan.is_some()
                || self.context != Context::Off
                    && child.is_container()
                    && shapes.is_below(child, is_telling_key)
            {
                return Some((child, plan));
            }
        }
        None
    }
}

impl<'a> Walk<'a> {
    pub fn new(holder: Holder<'a>, plan: &'a Plan) -> Self {
        let context = if holder.is_custom_resource() {
            Context::of_custom_resource(holder)
        } else {
            Context::Off
        };
        let mut levels = Vec::with_capacity(8);
        levels.push(Level::of(holder.root, Some(plan), context));
        Self {
            holder,
            levels,
            shapes: KeyFinder::new(holder.root),
            listed: None,
        }
    }

    /// Reads one field, and goes into it if there may be more.
    fn visit(&mut self, node: Node<'a>, plan: Option<&'a Plan>, context: Context) -> Found<'a> {
        let rule =
            plan.and_then(|plan| plan.rule_for(node, self.holder.root, self.holder.api.version));
        if let Some(rule) = rule {
            // A rule owns all below its path.
            self.enter(node, plan, Context::Off);
            return fields::read(rule, node);
        }
        if context == Context::Off || node.kind() != Type::Map {
            self.enter(node, plan, context);
            return Found::Nothing;
        }
        let shape = Shape::of(node, context, self.holder.api.group);
        self.enter(node, plan, shape.context_inside());
        shape.references()
    }

    fn enter(&mut self, node: Node<'a>, plan: Option<&'a Plan>, context: Context) {
        if plan.is_some() || context != Context::Off {
            self.levels.push(Level::of(node, plan, context));
        }
    }
}

impl<'a> Iterator for Walk<'a> {
    type Item = Reference<'a>;

    fn next(&mut self) -> Option<Reference<'a>> {
        loop {
            if let Some(listed) = &mut self.listed {
                match listed.next() {
                    Some(reference) => return Some(reference),
                    None => self.listed = None,
                }
            }

            let is_top = self.levels.len() == 1;
            let level = self.levels.last_mut()?;
            let Some((child, plan)) = level.next_of_interest(&mut self.shapes) else {
                self.levels.pop();
                continue;
            };
            let context = match child.key() {
                "metadata" if is_top => Context::Off,
                key => level.context.below(key),
            };
            match self.visit(child, plan, context) {
                Found::Nothing => {}
                Found::One(reference) => return Some(reference),
                Found::Listed(listed) => self.listed = Some(Box::new(listed)),
            }
        }
    }
}
