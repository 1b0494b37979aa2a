export { InventoryPage as default } from '@/components/inventory/inventory-page';

export const metadata = { title: 'Inventory' };
